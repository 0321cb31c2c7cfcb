// Preloaded into radthread: the tokenizer fails on one word, and quotes it as a careless library would.
const { Tokenizer } = require("tokenizers");

const { encodeBatch } = Tokenizer.prototype;
Tokenizer.prototype.encodeBatch = function (words, ...rest) {
  if (words.some((word) => /poison/i.test(word))) throw new Error(`cannot encode\n    at ${words.join(" ")}`);
  return encodeBatch.call(this, words, ...rest);
};
