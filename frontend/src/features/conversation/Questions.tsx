import type { Answer, Question } from "../../bridge";
import { Button } from "../../components/Button";
import { useRetainedState } from "./useRetainedState";

interface QuestionsProps {
  questions: Question[];
  stateKey: string;
  onAnswer(answer: Omit<Answer, "id">): void;
}

interface Reply {
  selectedLabels: string[];
  customText: string;
}

const formatReply = ({ selectedLabels, customText }: Reply) =>
  [...selectedLabels, customText.trim()].filter(Boolean).join(", ");

export function Questions({ questions, stateKey, onAnswer }: QuestionsProps) {
  const [retainedReplies, setReplies] = useRetainedState<Record<string, Reply>>(stateKey);
  const replies = retainedReplies ?? {};
  const getReply = (question: string) =>
    (Object.hasOwn(replies, question) && replies[question]) || { selectedLabels: [], customText: "" };
  const answers = Object.fromEntries(questions.map(({ question }) => [question, formatReply(getReply(question))]));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onAnswer({ choice: "allow", answers });
      }}
    >
      <div className="ask-subject">
        {questions.map(({ question, options, multi_select: isMultiSelect }) => {
          const { selectedLabels, customText } = getReply(question);
          const setReply = (reply: Reply) => setReplies({ ...replies, [question]: reply });
          const toggleLabel = (label: string) =>
            selectedLabels.includes(label)
              ? selectedLabels.filter((other) => other !== label)
              : [...selectedLabels, label];
          return (
            <fieldset key={question} dir="auto">
              <legend>{question}</legend>
              {options?.map(({ label, description }) => (
                <label key={label} className="question-option">
                  <input
                    type={isMultiSelect ? "checkbox" : "radio"}
                    name={question}
                    checked={selectedLabels.includes(label)}
                    onChange={() =>
                      setReply(
                        isMultiSelect
                          ? { selectedLabels: toggleLabel(label), customText }
                          : { selectedLabels: [label], customText: "" },
                      )
                    }
                  />
                  <span>
                    {label} <small>{description}</small>
                  </span>
                </label>
              ))}
              <input
                className="field"
                aria-label={`Your own answer to: ${question}`}
                placeholder="Or in your own words"
                value={customText}
                onChange={({ target }) =>
                  setReply({ selectedLabels: isMultiSelect ? selectedLabels : [], customText: target.value })
                }
              />
            </fieldset>
          );
        })}
      </div>
      <div className="card-buttons">
        <Button kind="primary" type="submit" disabled={!Object.values(answers).every(Boolean)}>
          Answer
        </Button>
        <Button
          className="align-end"
          onClick={() => onAnswer({ choice: "deny", text: "I would rather not answer that." })}
        >
          Skip
        </Button>
      </div>
    </form>
  );
}
