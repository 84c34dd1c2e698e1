/** Pieces that are costly to normalize, fold or search, each in its own way. */
export const AWKWARD = {
  'combining marks': '\u0301\u0316',
  'Tibetan vowels': '\u0f73\u0f71',
  'half-width marks': '\uff9e\u0301\u0316',
  'marks and invisibles': '\u0301\u200b\u0316',
  ligatures: '\ufdfa\u3316ﬃ',
  invisibles: '\u200b\u00ad\u202e',
  'other digits': '٣𝟗５ ',
  digits: '1',
  'short numbers': '1 ',
  'groups of digits': '1 000 ',
  'number words': 'one hundred and ',
  'one German word': 'hundert',
  'near misses': 'ORD-100012 Leedsy a.example/b ',
  punctuation: ".-'@",
  blanks: ' \n\t',
  emoji: '😀',
};
