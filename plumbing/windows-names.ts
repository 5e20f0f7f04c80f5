/** Windows takes these for devices, in any case and with any extension. */
export const isDeviceName = (name: string): boolean => /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i.test(name);

/** Whether Windows reads one step of a path as a device, a stream, several steps or another file's name. */
export const meansMoreToWindows = (name: string): boolean => isDeviceName(name) || /[\\:]|[. ]$|^git~\d/i.test(name);
