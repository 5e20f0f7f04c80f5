import { bundleIfStale } from '../../.dev/bundle.mjs';

/** Tests of commands run the bundle, as users do. */
export default () => bundleIfStale();
