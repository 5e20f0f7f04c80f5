import * as fc from 'fast-check';

/** Runs before each test file, so every property draws the same cases until LORE_FUZZ_SEED asks for others. */
fc.configureGlobal({ seed: Number(process.env.LORE_FUZZ_SEED ?? 1) });
