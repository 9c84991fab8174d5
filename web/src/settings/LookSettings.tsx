import { useTranslation } from "react-i18next";
import { Markdown } from "../markdown/Markdown";
import { AvatarPicker } from "../ui/AvatarPicker";
import { Field, Group, NumberBox, Select, Slider } from "../ui/fields";
import { useSetting } from "./changing";
import { Switches } from "./Switches";

const all = { returnObjects: true } as const;
const SAMPLE = '```python\ndef greet(name, times=2):\n    return f"Hello, {name}! " * times\n```';

export function LookSettings() {
  const { t } = useTranslation();
  const setting = useSetting();
  const fold = setting("fold_code_lines");
  return (
    <>
      <Group title={t("settings.page")}>
        <Field label={t("settings.theme")}>
          <Select options={t("settings.themes", all)} {...setting("theme")} />
        </Field>
        <div className="hues">
          <Field label={t("settings.accent")}>
            <Slider unit="°" range={[0, 360, 5]} {...setting("accent_hue")} />
          </Field>
        </div>
        <Field label={t("settings.fontSize")}>
          <Select
            options={Object.fromEntries([12, 14, 15, 16, 17, 18, 20, 22].map((size) => [size, String(size)]))}
            value={String(setting("font_size").value)}
            set={(size) => setting("font_size").set(Number(size))}
          />
        </Field>
        <Field label={t("settings.readingFont")}>
          <Select options={t("settings.readingFonts", all)} {...setting("reading_font")} />
        </Field>
        <Field label={t("settings.avatar")}>
          <AvatarPicker name={t("chat.user")} {...setting("avatar")} />
        </Field>
      </Group>
      <Group title={t("settings.code")}>
        <Field label={t("settings.codeTheme")}>
          <Select options={t("settings.codeThemes", all)} {...setting("code_theme")} />
        </Field>
        <Markdown text={SAMPLE} />
        <Field label={t("settings.fold")} help={t("settings.foldHelp")}>
          <NumberBox onLeaving range={[0, 1000, 1]} value={fold.value} set={(next) => fold.set(next ?? 0)} />
        </Field>
        <Switches names={["diagrams"]} />
      </Group>
    </>
  );
}
