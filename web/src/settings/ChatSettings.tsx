import { useTranslation } from "react-i18next";
import { Field, Group, NumberBox, SettlingText } from "../ui/fields";
import { useSetting } from "./changing";
import { ModelSelect } from "./ModelSelect";
import { Switches } from "./Switches";

export function ChatSettings() {
  const { t } = useTranslation();
  const setting = useSetting();
  const size = setting("window");
  return (
    <>
      <Group title={t("settings.everyChat")}>
        <Field label={t("settings.instructions")} help={t("settings.instructionsHelp")}>
          <SettlingText rows={4} {...setting("instructions")} />
        </Field>
        <Field label={t("settings.model")} help={t("settings.modelHelp")}>
          <ModelSelect none={t("settings.modelFromSetup")} {...setting("model")} />
        </Field>
        <Field label={t("settings.window")} help={t("settings.windowHelp")}>
          <NumberBox onLeaving range={[0, 1_048_576, 512]} value={size.value} set={(next) => size.set(next ?? 0)} />
        </Field>
        <Switches names={["auto_titles"]} />
        <Field label={t("settings.titleModel")}>
          <ModelSelect none={t("settings.lightest")} {...setting("title_model")} />
        </Field>
      </Group>
      <Group title={t("settings.reading")}>
        <Switches
          names={[
            "follow_stream",
            "format_stream",
            "reasoning_open",
            "outline",
            "scroll_buttons",
            "selection_menu",
            "show_warnings",
          ]}
        />
      </Group>
      <Group title={t("settings.writing")}>
        <Switches names={["focus_box", "fence_pasted_code"]} />
      </Group>
    </>
  );
}
