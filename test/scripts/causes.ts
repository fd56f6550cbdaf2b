import { writeFileSync } from 'node:fs';
import { causesFile, causesPage } from './support/causes-page';

export async function main(): Promise<number> {
  writeFileSync(causesFile, causesPage());
  console.log(`Wrote ${causesFile}`);
  return 0;
}
