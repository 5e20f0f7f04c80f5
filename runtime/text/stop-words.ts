/** English function words. They are indexed, and a query leaves them out unless it quotes them or has nothing else. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about also am an and any are as at be because been being but by can could d did didn do does doesn doing don
  for from had has have having he her here hers him his how i if in into is isn it its itself ll m me might must my
  of on or our ours please re s shall she should so some such t than that the their theirs them then there these they
  this those to too us ve very was wasn we were what when where whether which while who whom whose why will with
  would you your yours`.split(/\s+/),
);
