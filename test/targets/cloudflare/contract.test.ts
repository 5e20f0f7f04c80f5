import { describe } from 'vitest';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { openLocal, openWorker, runtimeContract } from './contract.ts';

describe('the local target', () => runtimeContract(openLocal));
describe('the Worker, in this process', () => runtimeContract(openWorker(memoryPlatform)));
