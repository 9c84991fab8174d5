import { t } from "i18next";

export type DeviceKind = "audioinput" | "audiooutput";

/** Devices belong to a browser, so their choice is kept there. Empty means the system's default. */
export const chosenDevice = (kind: DeviceKind) => localStorage.getItem(kind) ?? "";

export function chooseDevice(kind: DeviceKind, id: string) {
  localStorage.setItem(kind, id);
  deviceChoices.dispatchEvent(new Event(kind));
}

export const deviceChoices = new EventTarget();

export const canChooseSpeaker = () => "setSinkId" in AudioContext.prototype;

export async function askForMicrophone(): Promise<MediaStream> {
  const id = chosenDevice("audioinput");
  const ask = (deviceId?: ConstrainDOMString) =>
    navigator.mediaDevices.getUserMedia({ audio: { deviceId, channelCount: 1, echoCancellation: true } });
  try {
    // Browsers may ignore a mere preference, so the chosen one is demanded; if it is gone, the default will do.
    return await (id ? ask({ exact: id }).catch(() => ask()) : ask());
  } catch (error) {
    const name = (error as Error).name;
    if (name === "NotAllowedError" || name === "SecurityError") throw new Error(t("microphone.refused"));
    throw new Error(t(name === "NotFoundError" ? "microphone.missing" : "microphone.busy"));
  }
}

export function release(stream: MediaStream | undefined) {
  for (const track of stream?.getTracks() ?? []) track.stop();
}
