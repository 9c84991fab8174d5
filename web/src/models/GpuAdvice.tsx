import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, dataOf } from "../api/client";
import { CopyButton } from "../ui/copying";

export function GpuAdvice() {
  const { t } = useTranslation();
  const gpu = useQuery({ queryKey: ["gpu"], queryFn: () => dataOf(api.GET("/api/library/gpu")) }).data;
  if (!gpu?.install) return null;
  return (
    <div className="card advice">
      <p>{t("library.gpuIdle", { name: gpu.name })}</p>
      <div className="row">
        <code>{gpu.install}</code> <CopyButton text={gpu.install} />
      </div>
    </div>
  );
}
