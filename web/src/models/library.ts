import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";

export const useLibrary = () =>
  useQuery({ queryKey: ["library"], queryFn: () => dataOf(api.GET("/api/library")), staleTime: 0 }).data;

export const pull = (name: string) => api.POST("/api/library/pull", { body: { name } });
