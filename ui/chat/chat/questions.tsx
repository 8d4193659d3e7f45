// Claude Code's AskUserQuestion arrives as an approval, and takes its answers as changed input.

import * as z from "zod";
import { Submit } from "../asks/kind";
import type { Answer, Approval, Json } from "../model/types";

const schema = z.array(
  z.object({
    question: z.string(),
    multiSelect: z.boolean().optional(),
    options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  }),
);

export function questionsIn({ tool, input }: Approval) {
  return tool === "AskUserQuestion" ? schema.safeParse(input.questions).data : undefined;
}

interface Props {
  questions: z.output<typeof schema>;
  input: Json;
  answer(given: Answer): void;
}

function boxFor(multiSelect?: boolean) {
  return multiSelect ? ({ type: "checkbox" } as const) : ({ type: "radio" } as const);
}

/** The user's own answer is one more option, which typing chooses. */
function chooseOwn({ currentTarget: text }: { currentTarget: HTMLInputElement }): void {
  (text.previousElementSibling as HTMLInputElement).checked = Boolean(text.value);
}

export function Questions({ questions, input, answer }: Props) {
  const submit = (data: FormData) => {
    const chosen = (name: string) =>
      data
        .getAll(name)
        .map((label) => label || data.get(`own ${name}`))
        .filter(Boolean)
        .join(", ");
    const answers = Object.fromEntries(
      questions.map(({ question }) => [question, chosen(question)]),
    );
    answer({ approved: true, input: { ...input, answers } });
  };
  return (
    <Submit onSubmit={submit}>
      {questions.map(({ question, options, multiSelect }) => (
        <fieldset class="stack" aria-label={question}>
          <p>{question}</p>
          {options.map(({ label, description }) => (
            <label class="option">
              <input {...boxFor(multiSelect)} name={question} value={label} />
              {label} <span class="muted">{description}</span>
            </label>
          ))}
          <div class="option">
            <input {...boxFor(multiSelect)} name={question} value="" aria-label="Other" />
            <input
              type="text"
              name={`own ${question}`}
              aria-label="Your own answer"
              placeholder="Your own answer"
              onInput={chooseOwn}
            />
          </div>
        </fieldset>
      ))}
      <div class="actions">
        <button type="submit" class="primary">
          Answer
        </button>
        <button type="button" onClick={() => answer({ approved: false })}>
          Skip
        </button>
      </div>
    </Submit>
  );
}
