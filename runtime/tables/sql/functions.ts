const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

export const AGGREGATES = names(
  `avg count group_concat json_group_array json_group_object max median min percentile percentile_cont percentile_disc
  string_agg sum total`,
);

/** Functions of their arguments alone, and the clock and `random`. None reaches a file, a setting or the schema. */
const SCALARS = names(
  `abs char coalesce concat concat_ws format glob hex if ifnull iif instr length like likelihood likely lower ltrim
  nullif octet_length printf quote random replace round rtrim sign substr substring trim typeof unhex unicode unistr
  unlikely upper
  date datetime julianday strftime time timediff unixepoch
  acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 mod pi pow power
  radians sin sinh sqrt tan tanh trunc
  json json_array json_array_length json_extract json_insert json_object json_patch json_quote json_remove
  json_replace json_set json_type json_valid
  cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number`,
);

export const isAllowedFunction = (name: string): boolean => SCALARS.has(name) || AGGREGATES.has(name);

export const TABLE_FUNCTIONS = names('json_each json_tree');
