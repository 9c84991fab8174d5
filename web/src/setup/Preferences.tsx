import { useTranslation } from "react-i18next";
import { useModels, useSettings } from "../api/queries";
import { useSetting } from "../settings/changing";
import { modelLabel } from "../settings/ModelSelect";
import { LanguageField } from "../settings/SpeechModels";
import { WaysToTalk } from "../settings/VoiceSettings";
import { Field, MaybeSelect } from "../ui/fields";
import { MicrophoneCheck } from "./MicrophoneCheck";

/** The choices that decide what must be downloaded. Each has a default, so none need be touched. */
export function Preferences({ disabled }: { disabled?: boolean }) {
  const { t } = useTranslation();
  const setting = useSetting();
  const { talk_by } = useSettings();
  const found = useModels()?.models.filter(({ provider }) => provider) ?? [];
  return (
    <fieldset className="card" disabled={disabled}>
      <WaysToTalk />
      <LanguageField />
      {found.length > 0 && (
        <Field label={t("setup.found")}>
          <MaybeSelect
            none={t("setup.downloadOne")}
            options={found.map((one) => [one.name, modelLabel(one)])}
            {...setting("model")}
          />
        </Field>
      )}
      {talk_by !== "typing" && <MicrophoneCheck />}
    </fieldset>
  );
}
