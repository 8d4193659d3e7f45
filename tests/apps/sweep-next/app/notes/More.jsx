"use client";

import { useRouter, useSearchParams } from "next/navigation";

export default function More() {
  const router = useRouter();
  const isOpen = useSearchParams().has("more");
  return (
    <button type="button" onClick={() => router.replace("?more")} disabled={isOpen}>
      More
    </button>
  );
}
