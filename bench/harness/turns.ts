import { options } from "./options.ts";

export type Figures = Record<string, number>;

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The mean of the middle half. A median jumps when the machine has a fast state and a slow one. */
function typical(samples: readonly number[]): number {
  const quarter = Math.floor((samples.length + 1) / 4);
  const middle = samples.toSorted((a, b) => a - b).slice(quarter, samples.length - quarter);
  return middle.reduce((sum, each) => sum + each, 0) / middle.length;
}

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  convert: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(record).map(([name, value]) => [name, convert(value, name)]),
  );
}

type Trials<Sample> = Readonly<Record<string, () => Sample | Promise<Sample>>>;

/** Runs each trial once a round, in rotating order, so that a drift in the machine hits all alike. */
export async function sample<Sample>(
  trials: Trials<Sample>,
  rounds: number,
): Promise<Record<string, Sample[]>> {
  const samples = mapValues(trials, (): Sample[] => []);
  const order = Object.entries(trials);
  for (let round = 0; round < (options.quick ? 1 : rounds); round++) {
    for (const [name, trial] of order) samples[name]?.push(await trial());
    order.push(...order.splice(0, 1));
  }
  return samples;
}

export async function takeTurns(trials: Trials<number>, rounds: number): Promise<Figures> {
  return mapValues(await sample(trials, rounds), typical);
}

/** Like `takeTurns`, for trials that give both a time and a memory size. */
export async function timeAndMemory(
  trials: Trials<{ ms: number; bytes: number }>,
  rounds: number,
): Promise<{ time: Figures; memory: Figures }> {
  const samples = await sample(trials, rounds);
  return {
    time: mapValues(samples, (all) => typical(all.map(({ ms }) => ms))),
    memory: mapValues(samples, (all) => typical(all.map(({ bytes }) => bytes))),
  };
}
