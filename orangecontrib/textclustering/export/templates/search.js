// The search of the full page. It follows text/words.py and text/search.py, and a test compares them.
"use strict";

function makeSearch(data) {
  const raw = String.raw;
  const UNSPACED = raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
  const LETTER = raw`(?!${UNSPACED})[\p{L}\p{N}]`;
  const RUN = raw`${LETTER}(?:${LETTER}|[\p{M}\u200c\u200d\u00ad])*`;
  const JOINER = raw`[\-\u2010\u2011'’&]|[\-\u2010]?[ \t]*(?<=[\-\u2010\u00ad][ \t]*)\r?\n[ \t]*(?=\p{Ll})`;
  const PICTURE = raw`(?:\p{Emoji_Presentation}|(?![\0-\u25ff])\p{Extended_Pictographic}|\p{Extended_Pictographic}\ufe0f)` +
    raw`[\ufe0f\p{Emoji_Modifier}\u{e0020}-\u{e007f}]*`;
  const anyCase = (word) => word.replace(/\p{L}/gu, (letter) => `[${letter}${letter.toUpperCase()}]`);
  const WORDS = [
    raw`[a-zA-Z]{1,10}\+\+(?:\d\d)?|[a-zA-Z]#(?![\p{L}\p{N}])`, // C++, C#
    raw`[a-zA-Z]{1,10}\d{1,3}(?:\.\d{1,3}){1,3}`, // v2.1
    raw`[nN]/[aA]\b`,
    raw`(?![a-z]+\.[A-Z][a-z])[a-zA-Z0-9][\-a-zA-Z0-9]{1,62}\.(?:${anyCase("com|org|net|edu|gov|io")})\b`,
    raw`\p{Regional_Indicator}{2}|${PICTURE}(?:\u200d${PICTURE})*`,
    raw`(?:[\p{Lu}\p{Ll}]\.){2,8}(?![\p{L}\p{N}])|\p{Lu}(?:\.\p{Lu}){1,8}\b`, // U.S.
    raw`(?:${anyCase("mrs?|ms|dr|prof|st|sen|gov|mme|vs")})\.(?!\S)`,
    raw`\d+(?:[.,:/]\d+)+`,
    ...data.elisions.map((word) => raw`${anyCase(word)}['’ʼ](?=\p{L})`),
    `${RUN}(?:(?:${JOINER})${RUN})*`,
    raw`${UNSPACED}\p{M}*`,
  ];
  const ADDRESS = raw`(?:https?://|www\.)[!-~]+|[\-+.\w]{1,64}@[\-a-zA-Z0-9]+\.[\-.a-zA-Z0-9]+|(?<![\p{L}\p{N}])@\w+`;
  // Group 1 is a word. Any other piece ends a phrase.
  const PIECE = new RegExp(raw`${ADDRESS}|(${WORDS.join("|")})|\S`, "gu");
  const BREAK = "|";
  const stems = new Map(data.stems);
  const known = new Set(stems.values());
  const sites = new Map(data.sites); // Booking.com is also found by its name
  const stemOfSpelling = new Map();
  let stemmedTexts = null;

  function stemOf(spelling) {
    if (spelling === undefined) return BREAK;
    if (!stemOfSpelling.has(spelling)) {
      const word = spelling.normalize("NFKD").replace(/[\u0300-\u036f.\-\u2010\u2011\u00ad\ufe0f\s]/g, "")
        .normalize("NFC").replace(/(?<=.)\p{Emoji_Modifier}/gu, "").toLowerCase()
        .replace(/[’ʼ]/g, "'").replaceAll("ß", "ss").replaceAll("ı", "i").replaceAll("ς", "σ");
      // An inflection that no text has is taken for the word without its ending.
      const shorter = ["s", "x", "es", "en", "ed", "ing"].filter((ending) => word.endsWith(ending))
        .map((ending) => word.slice(0, -ending.length)).filter((start) => start.length > 2);
      const near = shorter.find((start) => known.has(start) || stems.has(start));
      const stem = /\p{Extended_Pictographic}/u.test(word) ? word : stems.get(word) ?? stems.get(near);
      stemOfSpelling.set(spelling, stem ?? near ?? word);
    }
    return stemOfSpelling.get(spelling);
  }

  const stemsOf = (text) => Array.from(text.matchAll(PIECE), (piece) => stemOf(piece[1]));
  const isAt = (phrase, own, place) =>
    phrase.every((stem, i) => stem === own[place + i] || stem === sites.get(own[place + i]));

  // Gives conditions that must all hold, each a list of phrases of which one must.
  function parse(query) {
    const pieces = [...query.matchAll(/(-?)(?:["“”„«]([^"“”»]*)["“”»]?|(\S+))/g)];
    const conditions = [];
    let isOr = false;
    let isNot = false;
    pieces.forEach(([, minus, quoted, word], place) => {
      const isBetween = place > 0 && place < pieces.length - 1;
      const phrase = stemsOf(quoted ?? word);
      while (phrase[0] === BREAK) phrase.shift();
      while (phrase.at(-1) === BREAK) phrase.pop();
      if (!minus && ["OR", "NOT", "AND", ...(isBetween ? ["or", "Or", "and"] : [])].includes(word)) {
        isOr ||= word.toUpperCase() === "OR";
        isNot = word === "NOT";
      } else if (phrase.length) {
        if (!isOr || !conditions.length) conditions.push([]);
        conditions.at(-1).push({ phrase, isNot: isNot || Boolean(minus) });
        isOr = isNot = false;
      }
    });
    return conditions;
  }

  // Gives whether each document is a hit, and a function for the starts and ends of the hits in a text.
  return function search(query) {
    const conditions = parse(query);
    const isPossible = conditions.length > 0 || !query.trim(); // no text has a word that is only signs
    if (conditions.length) {
      stemmedTexts ??= data.texts.map((text, row) => stemsOf(data.prose[row] ?? text));
    }
    const has = (own, phrase) => own.some((_, place) => isAt(phrase, own, place));
    const isHit = data.texts.map((_, row) => isPossible &&
      conditions.every((any) => any.some((each) => has(stemmedTexts[row], each.phrase) !== each.isNot)));
    const wanted = conditions.flat().filter((each) => !each.isNot).map((each) => each.phrase);

    function spans(text) {
      const pieces = wanted.length ? [...text.matchAll(PIECE)] : [];
      const own = pieces.map((piece) => stemOf(piece[1]));
      return pieces.flatMap((piece, place) => {
        const phrase = wanted.find((each) => isAt(each, own, place));
        const last = phrase && pieces[place + phrase.length - 1];
        return phrase ? [[piece.index, last.index + last[0].length]] : [];
      });
    }
    return { isHit, spans };
  };
}
