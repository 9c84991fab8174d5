import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { AvatarValue } from "../api/client";
import { Avatar, ICONS } from "./Avatar";
import { Dialog } from "./Dialog";
import { FileButton } from "./FileButton";
import { Field, Text, useFieldId } from "./fields";
import { IconButton } from "./IconButton";
import { Notice } from "./Notice";

const PICTURE_PX = 128;
const EMOJI = [..."🙂😎🤓🧠🦊🐙🦉🌱🌊🔥🚀🎯📚🎨🎵🧪"];

/** The middle square of a picture, upright and small. */
async function thumbnail(file: File): Promise<string> {
  const image = await createImageBitmap(file);
  const canvas = Object.assign(document.createElement("canvas"), { width: PICTURE_PX, height: PICTURE_PX });
  const side = Math.min(image.width, image.height);
  const [left, top] = [(image.width - side) / 2, (image.height - side) / 2];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, left, top, side, side, 0, 0, PICTURE_PX, PICTURE_PX);
  image.close();
  return canvas.toDataURL("image/webp");
}

type Props = { name: string; kind?: string; value: AvatarValue | null; set(value: AvatarValue | null): void };

export function AvatarPicker({ name, kind, value, set }: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const pick = (next: AvatarValue | null) => {
    set(next);
    setOpen(false);
    setError(null);
  };
  const type = (text: string) => {
    const last = Array.from(new Intl.Segmenter().segment(text.trim())).at(-1)?.segment;
    set(last ? { kind: "emoji", value: last } : null);
  };
  return (
    <>
      <button id={useFieldId()} type="button" className="chip" onClick={() => setOpen(true)}>
        <Avatar of={{ name, kind, avatar: value }} /> {t("avatar.change")}
      </button>
      {open && (
        <Dialog title={t("avatar.title")} onClose={() => setOpen(false)}>
          <div className="swatches">
            {EMOJI.map((emoji) => (
              <button key={emoji} type="button" className="icon" onClick={() => pick({ kind: "emoji", value: emoji })}>
                {emoji}
              </button>
            ))}
            {Object.entries(ICONS).map(([key, icon]) => (
              <IconButton
                key={key}
                icon={icon}
                label={t(`avatar.icons.${key as keyof typeof ICONS}`)}
                onClick={() => pick({ kind: "icon", value: key })}
              />
            ))}
          </div>
          <Field label={t("avatar.anyEmoji")}>
            <Text value={value?.kind === "emoji" ? value.value : ""} set={type} />
          </Field>
          {error && <Notice>{error}</Notice>}
          <footer className="row">
            <button type="button" className="secondary" onClick={() => pick(null)}>
              {t("avatar.none")}
            </button>
            <FileButton
              accept="image/*"
              onFile={(file) =>
                thumbnail(file).then(
                  (picture) => pick({ kind: "picture", value: picture }),
                  () => setError(t("avatar.unreadable", { name: file.name })),
                )
              }
            >
              {t("avatar.picture")}
            </FileButton>
          </footer>
        </Dialog>
      )}
    </>
  );
}
