import { describe } from 'vitest';
import { workerdPlatform } from '../../support/cloudflare/platforms.ts';
import { openWorker, runtimeContract } from './contract.ts';
import { deployScenarios, faultScenarios, parityScenario } from './scenarios.ts';

describe('the Worker, in workerd', () => runtimeContract(openWorker(workerdPlatform)));
describe('deploying to real D1 and R2', () => deployScenarios(workerdPlatform));
describe('searching real D1', () => parityScenario(workerdPlatform));
describe('failing on real D1 and R2', () => faultScenarios(workerdPlatform, ['before', 'after']));
