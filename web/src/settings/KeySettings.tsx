import { type KeyboardEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { keysOf, type Shortcut, showKeys } from "../shell/shortcuts";
import { Field, Group, Select, useFieldId } from "../ui/fields";
import { toast } from "../ui/toasts";
import { useSetting } from "./changing";
import { Switches } from "./Switches";

export function KeySettings() {
  const { t } = useTranslation();
  const setting = useSetting();
  const { value: shortcuts, set } = setting("shortcuts");
  const names = Object.keys(shortcuts) as Shortcut[];
  function bind(name: Shortcut, keys: string) {
    const holder = keys && names.find((other) => other !== name && shortcuts[other] === keys);
    if (holder) toast(t("settings.takenFrom", { action: t(`shortcuts.${holder}`) }));
    set({ ...shortcuts, ...(holder && { [holder]: "" }), [name]: keys });
  }
  const sendKeys = { Enter: "Enter", "Mod+Enter": showKeys("Mod+Enter"), "Shift+Enter": showKeys("Shift+Enter") };
  return (
    <>
      <Group title={t("settings.writing")}>
        <Field label={t("settings.sendKey")}>
          <Select options={sendKeys} {...setting("send_key")} />
        </Field>
      </Group>
      <Group title={t("settings.shortcuts")} help={t("settings.shortcutsHelp")}>
        <Switches names={["shortcuts_on"]} />
        {names.map((name) => (
          <Field key={name} label={t(`shortcuts.${name}`)}>
            <Recorder keys={shortcuts[name]} onKeys={(keys) => bind(name, keys)} />
          </Field>
        ))}
      </Group>
    </>
  );
}

function Recorder({ keys, onKeys }: { keys: string; onKeys(keys: string): void }) {
  const { t } = useTranslation();
  const [listening, setListening] = useState(false);
  function listen(event: KeyboardEvent) {
    if (!listening || ["Control", "Meta", "Alt", "Shift", "Tab"].includes(event.key)) return;
    event.preventDefault();
    const pressed = keysOf(event.nativeEvent);
    if (pressed === "Enter" || pressed === "Space") return; // they press buttons
    if (pressed !== "Escape") onKeys(pressed === "Backspace" ? "" : pressed);
    setListening(false);
  }
  return (
    <button
      id={useFieldId()}
      type="button"
      className="chip keys"
      aria-pressed={listening}
      aria-description={keys}
      onClick={({ currentTarget }) => {
        currentTarget.focus(); // Safari does not
        setListening(true);
      }}
      onKeyDown={listen}
      onBlur={() => setListening(false)}
    >
      {listening ? t("settings.pressKeys") : showKeys(keys) || t("settings.unbound")}
    </button>
  );
}
