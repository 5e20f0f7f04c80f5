// Stands in for @huggingface/transformers. A word is a token, and a token's state is one axis. The weights file lists
// groups of words that mean the same, and so share an axis; any other word means nothing.
const fs = require('node:fs');
const { join } = require('node:path');

const [START, END, UNKNOWN, FIRST_GROUP] = [0, 1, 2, 3];
const read = (folder, path) => JSON.parse(fs.readFileSync(join(folder, path), 'utf8'));
const weightsIn = (folder) => read(folder, 'onnx/model_quantized.onnx');

exports.env = {};

exports.Tensor = class {
  constructor(_type, data) {
    this.data = data;
  }
};

exports.AutoTokenizer = {
  async from_pretrained(folder) {
    const { groups } = weightsIn(folder);
    const tokenOf = (word) => FIRST_GROUP + groups.findIndex((group) => group.includes(word));
    return {
      encode(text, { add_special_tokens = true } = {}) {
        const tokens = (text.toLowerCase().match(/[a-z]+/g) ?? []).map(tokenOf);
        return add_special_tokens ? [START, ...tokens, END] : tokens;
      },
    };
  },
};

exports.AutoModel = {
  async from_pretrained(folder) {
    const { hidden_size: size, max_position_embeddings: window } = read(folder, 'config.json');
    return async ({ input_ids: { data: tokens } }) => {
      if (process.env.TOY_MODEL === 'crash') process.kill(process.pid, 'SIGKILL');
      if (process.env.TOY_MODEL === 'slow') await new Promise((resolve) => setTimeout(resolve, 100));
      if (tokens.length > window) throw new Error('The input is longer than the window');
      const data = new Float32Array(tokens.length * size);
      for (const [at, token] of tokens.entries()) if (token > UNKNOWN) data[at * size + Number(token)] = 1;
      return { last_hidden_state: { dims: [1, tokens.length, size], data } };
    };
  },
};
