import { useTranslation } from "react-i18next";
import { canChooseSpeaker } from "../audio/devices";
import { MicrophoneCheck } from "../setup/MicrophoneCheck";
import { Field, Group, Select, SettlingText, Slider } from "../ui/fields";
import { show } from "../ui/toasts";
import { useSetting } from "./changing";
import { DevicePicker, useDevices } from "./DevicePicker";
import { SpeechModels } from "./SpeechModels";
import { Switches } from "./Switches";

const FIRST_FIXED_WAIT_S = 3;
const all = { returnObjects: true } as const;

export function VoiceSettings() {
  const { t } = useTranslation();
  const setting = useSetting();
  const devices = useDevices((text) => show({ text, failure: true }));
  const { value: patience, set: setPatience } = setting("patience");
  const fixed = typeof patience === "number";
  return (
    <>
      <Group title={t("settings.ways")}>
        <WaysToTalk />
        <Switches names={["think_in_calls"]} />
      </Group>
      <SpeechModels />
      <Group title={t("settings.turns")}>
        <Field label={t("settings.patience")} help={fixed ? undefined : t("settings.patienceHelp")}>
          <Select
            options={t("settings.patienceOptions", all)}
            value={fixed ? "fixed" : patience}
            set={(value) => setPatience(value === "fixed" ? FIRST_FIXED_WAIT_S : value)}
          />
        </Field>
        {fixed && (
          <Field label={t("settings.seconds")}>
            <Slider unit=" s" range={[0.5, 15, 0.5]} value={patience} set={setPatience} />
          </Field>
        )}
        <Switches names={["barge_in"]} />
      </Group>
      <Group title={t("settings.sound")}>
        <Field label={t("settings.microphone")}>
          <DevicePicker kind="audioinput" {...devices} />
        </Field>
        <MicrophoneCheck />
        {canChooseSpeaker() && (
          <Field label={t("settings.speaker")}>
            <DevicePicker kind="audiooutput" {...devices} />
          </Field>
        )}
        <Field label={t("settings.speed")}>
          <Slider unit="×" range={[0.5, 2, 0.05]} {...setting("voice_speed")} />
        </Field>
        <Switches names={["keep_recordings"]} />
        <Field label={t("settings.vocabulary")} help={t("settings.vocabularyHelp")}>
          <SettlingText rows={2} {...setting("vocabulary")} />
        </Field>
      </Group>
    </>
  );
}

export function WaysToTalk() {
  const { t } = useTranslation();
  const setting = useSetting();
  return (
    <>
      <Field label={t("settings.talkBy")}>
        <Select options={t("settings.talkByOptions", all)} {...setting("talk_by")} />
      </Field>
      <Field label={t("settings.speak")}>
        <Select options={t("settings.speakOptions", all)} {...setting("speak")} />
      </Field>
    </>
  );
}
