import { createTRPCClient, httpBatchLink, httpBatchStreamLink } from "@trpc/client";
import { useState } from "react";
import superjson from "superjson";

const link = location.search ? httpBatchStreamLink : httpBatchLink;
const trpc = createTRPCClient({ links: [link({ url: "/api/trpc", transformer: superjson })] });

export default function TrpcWrite() {
  const [said, say] = useState("");
  async function like() {
    await trpc.post.like.mutate({ post: 7 }).catch(() => {});
    say("Thank you");
  }
  return (
    <>
      <button type="button" onClick={like}>
        Like
      </button>
      <output>{said}</output>
    </>
  );
}
