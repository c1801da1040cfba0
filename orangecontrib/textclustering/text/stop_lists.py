"""Function words: Snowball's short lists or else stopwordsiso's, with our corrections."""

import stopwordsiso
from whoosh.lang.stopwords import stoplists as snowball

#: Function words that the list lacks. Negators are added from `negators.py`.
_ADDED = {
    "da": "blevet både dine dit eller fordi før hvem hver hvilke hvilken hvilket hvordan hvorfor"
    " hvornår kan kun mellem må måske nogen samme selvom så sådanne sådant ved vores vort",
    "de": "beim dass darf diesen hast hätte konnte mehr müssen schon seit sollen unsere unserem"
    " unseren unserer unseres wäre worden wurde wurden",
    "en": "ain although among aren could couldn d didn doesn either hadn hasn haven isn ll m might"
    " mightn must mustn needn o onto ought re shall shan shouldn since though toward towards unless"
    " upon ve via wasn weren whereas whether whose within would wouldn y",
    "es": "aquel aquella aunque cada cómo cuál cuándo dónde haber hacia mientras pues puede pueden"
    " según ser si sido siendo sino tan toda todas tras usted ustedes vosotras vosotros",
    "et": "ega ehk kes kuid mille nad need nende ning olema olid sest siiski teie tema või",
    "fr": "à afin alors après aussi autre autres avant avoir ça car ceci cela celle celles celui"
    " cet cette ceux chaque chez comme depuis donc dont elles entre être ici ils là les leurs"
    " lorsque où parce pendant plus puis quand quel quelle quelles quels quoi selon si sous tous"
    " tout toute toutes très trop vers",
    "it": "ancora essere avere fra già molto ogni oppure però poi può quando quindi",
    "nl": "deze hen jij jouw jullie onze tussen welke werden wij zeer zoals zouden",
    "pt": "cada é estar haver onde pois porque ser sobre toda todas todo todos",
    "ru": "будут весь вся её ещё которая которого которое которой которые который которых мои наш"
    " наша наши оно очень своей свои своих свой также те эта это этих этим",
    "tr": "ancak bana ben bende benden beni benim beri bile bir bize bizden bizi bizim böyle buna"
    " bunda bundan bunlar bunları bunların bunu bunun burada diğer dolayı fakat göre hangi kadar"
    " kendi kime kimi mi olan olarak ona onda ondan onlar onlara onları onların onu onun oysa pek"
    " rağmen sana sen senden seni senin size sizden sizi sizin şöyle şuna şunu şunun üzere var"
    " hemen henüz herkes hiçbir işte kendisi kimler nedir onlardan şunlar yoksa zaten",
    "uk": "а або би в вже дуже ж же за зі і її його йому їм мене мені між мій на над нас по при у"
    " ця ці цього через ще щоб я яка яке які",
}
#: Words of the list that can carry a subject.
_REMOVED = {
    "ar": "اطار اعادة اعلنت الوقت برس زيارة سنة سنوات شخصا صباح عام عامة عدد قوة لقاء للامم لوكالة"
    " مساء نهاية يوم",
    "bg": "автентичен бивш бивша бившо време главен главна главно глас година години годишен ден"
    " дни добра добре добро добър евтин екип живот забавям заспал лесен лесно лош мек месец мокър"
    " нов нова нови новина син смях харесва часа юмрук",
    "ca": "consegueixo conseguim conseguir consigueix consigueixen consigueixes estat llarg mal"
    " mode ús",
    "cs": "blízko chuti clanek clanku clanky článek článku články daleko den design dobrý email"
    " napiste napište nove novy nové nový pozdě strana tema téma tipy večer zpravy zprávy",
    "el": "αληθεια αργα αριστερα γρηγορα κακα καλα χαμηλα ψηλα σωστα ωραια",
    "eo": "bonan doktoro feliĉan fraŭlino sinjorino sinjoro",
    "es": "estado estados estada estadas sentid sentida sentidas sentido sentidos siente sintiendo",
    "fr": "avions",
    "hi": "घर वर्ग साबुत",
    "hu": "cikk cikkek cikkeket jó jól jobban nagy nagyobb új újabb keressünk",
    "pl": "daleko dobrze kierunku lat nowe roku sposób",
    "ro": "acord bine bucur bună drept fata frumos halbă mare nevoie noroc nou spate timp",
    "ru": "хорошо лучше",
    "sl": "dan datum dober dobra dobri dobro dolg dolga dolgi gospa gospod kratek kratka kratke"
    " kratki lep lepa lepe lepi lepo leto majhen majhna majhni mesec odprt odprta odprti poln polna"
    " polni polno pravo prazen prazna prazno primer slab stran težak težka težki težko velik velika"
    " veliki visok visoka visoke visoki zaprta zaprti zaprto",
    "sv": "sitta",
}
#: Where most of the list is ordinary words, it is shorter to say what the function words are.
_OWN = {
    "fa": "آن آنها آنچه از است اگر اما او ای این اینکه با باشد باید بر برای بسیار به بود بودند بین"
    " پس تا چرا چه چون خود خیلی در دیگر را روی شد شده شما شود که کرد کرده کند ما من می نیز ها های"
    " هر هست هستند هم همه و ولی یا یک",
    "id": "ada adalah agar akan aku anda antara apa apakah atas atau bagaimana bagi bahwa beberapa"
    " begitu bisa dalam dan dapat dari daripada dengan di dia hanya harus hingga ia ialah ini itu"
    " jika juga kalau kami kamu kapan karena ke kepada ketika kita lagi lebih maka mana masih"
    " melalui mengapa mereka merupakan namun nya oleh pada paling para pun saja sampai sangat saya"
    " sebagai sebelum sebuah secara sedang sehingga sejak sekali selama semua seorang seperti serta"
    " setelah setiap siapa suatu sudah tapi telah tentang terhadap terlalu tersebut tetapi untuk"
    " yaitu yang",
    "vi": "ai bị bởi các cái cho chúng có của cũng đã đang đây để đến đều đó được gì hay họ hoặc"
    " hơn khi là lại lắm mà mình mỗi một nào này nên nếu nhưng những như nó ở quá rằng rất rồi sẽ"
    " tại thì tôi trên trong từ và vào vẫn về vì với",
}


def function_words(code: str) -> set[str]:
    """The function words of a language."""
    listed = _OWN.get(code, "").split() or snowball.get(code) or stopwordsiso.stopwords(code)
    return {*listed, *_ADDED.get(code, "").split()} - set(_REMOVED.get(code, "").split())
