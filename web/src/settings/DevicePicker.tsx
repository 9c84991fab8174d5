import { useCallback, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { askForMicrophone, chooseDevice, chosenDevice, type DeviceKind, release } from "../audio/devices";
import { useFieldId } from "../ui/fields";

/** A browser names its devices only once the microphone has been allowed. */
export function useDevices(onError: (text: string) => void) {
  const [devices, setDevices] = useState<MediaDeviceInfo[]>([]);
  const list = useCallback(async () => {
    const all = await navigator.mediaDevices.enumerateDevices();
    setDevices(all.filter(({ label, deviceId }) => label && deviceId !== "default"));
  }, []);
  useEffect(() => {
    list();
    navigator.mediaDevices.addEventListener("devicechange", list);
    return () => navigator.mediaDevices.removeEventListener("devicechange", list);
  }, [list]);
  const reveal = () =>
    askForMicrophone().then(
      (stream) => list().finally(() => release(stream)),
      (error) => onError(error.message),
    );
  return { devices, reveal };
}

type Props = ReturnType<typeof useDevices> & { kind: DeviceKind };

export function DevicePicker({ kind, devices, reveal }: Props) {
  const { t } = useTranslation();
  const id = useFieldId();
  const [chosen, setChosen] = useState(chosenDevice(kind));
  if (!devices.length)
    return (
      <button type="button" className="link" onClick={reveal}>
        {t("settings.showDevices")}
      </button>
    );
  return (
    <select
      id={id}
      value={chosen}
      onChange={({ target }) => {
        setChosen(target.value);
        chooseDevice(kind, target.value);
      }}
    >
      <option value="">{t("settings.systemDefault")}</option>
      {devices
        .filter((device) => device.kind === kind)
        .map(({ deviceId, label }) => (
          <option key={deviceId} value={deviceId}>
            {label}
          </option>
        ))}
    </select>
  );
}
