let stopCurrent: (() => void) | undefined;

/** Only one thing speaks at a time: this stops whatever was. */
export function takeTheFloor(stop?: () => void) {
  stopCurrent?.();
  stopCurrent = stop;
}
