// What the server asks of its client in the middle of a call.
import { useState } from "react";
import { Alert, OpenButton } from "../controls";
import { SchemaForm } from "../forms/arguments";
import { JsonTree, LongText } from "../json-tree";
import type { Json, Problem, Question } from "../protocol";
import { ask, board, problemOf } from "../socket";
import { useStore } from "../store";

const TITLES = {
  form: "The server asks for input",
  url: "The server asks you to open a page",
  sampling: "The server asks for a model's reply",
};
const MODEL_REPLY = {
  type: "object",
  properties: { text: { type: "string", description: "What the model would say" } },
  required: ["text"],
};

function Asked({ question }: { question: Question }) {
  const [problem, setProblem] = useState<Problem>();
  const answer = (action: "accept" | "decline" | "cancel", content?: Json) =>
    ask({ do: "answer", question: question.id, action, content }).catch((error) =>
      setProblem(problemOf(error)),
    );
  const refusals = (
    <>
      <button type="button" onClick={() => answer("decline")}>
        Decline
      </button>
      {question.kind !== "sampling" && (
        <button type="button" onClick={() => answer("cancel")}>
          Dismiss
        </button>
      )}
    </>
  );
  return (
    <section className="question" aria-label={TITLES[question.kind]}>
      <h2>{TITLES[question.kind]}</h2>
      {question.kind === "sampling" ? (
        <JsonTree value={question.params} depth={4} />
      ) : (
        <p className="prose">
          <LongText text={question.params.message} step={600} />
        </p>
      )}
      {problem && <Alert problem={problem} />}
      {question.kind === "url" ? (
        <>
          <code>{question.params.url}</code>
          <div className="submit">
            <OpenButton url={question.params.url} onOpen={() => answer("accept")} />
            {refusals}
          </div>
        </>
      ) : (
        <SchemaForm
          name={`question ${question.id}`}
          original={question.kind === "form" ? question.params.requestedSchema : MODEL_REPLY}
          verb="Answer"
          onSend={(content) => answer("accept", content)}
        >
          {refusals}
        </SchemaForm>
      )}
    </section>
  );
}

export function Questions() {
  const [first] = useStore(board).questions ?? [];
  return first && <Asked key={first.id} question={first} />;
}
