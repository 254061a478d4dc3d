// Keeps what a visitor chooses in the quick questions, and types in the problems to work by hand.

import { answers, replies } from "./answers.js";
import { all, plan } from "./page.js";
import { mounted } from "./views.js";

// Calls `show` with the stored reply, now and whenever a file or another tab changes it. Returns a
// function that stores a new one. What has once been solved stays solved.
function keep(id, show) {
  const stored = () => replies.load(plan.name, id);
  let known = "{}";
  const follow = () => {
    if (JSON.stringify(stored()) === known) return;
    known = JSON.stringify(stored());
    show(stored());
  };
  answers.addEventListener("change", follow);
  follow();
  return (reply) => {
    answers.removeEventListener("change", follow);
    replies.save(plan.name, id, { ...reply, solved: reply.solved || stored().solved });
    known = JSON.stringify(stored());
    answers.addEventListener("change", follow);
  };
}

// A choice is a fold, so the quiz works without this script. Only a click or a key counts as an
// answer: the browser's Find and Print open folds too.
function keepQuestion(question) {
  const choices = all(".choice", question);
  const store = keep(question.id.replace("cell-", ""), ({ chosen = [] }) => {
    for (const [i, choice] of choices.entries()) choice.open = chosen.includes(i);
  });
  for (const clicked of choices) {
    clicked.firstElementChild.addEventListener("click", () => {
      // The clicked fold has not opened or closed yet.
      const chosen = [...choices.keys()].filter(
        (i) => choices[i].open !== (choices[i] === clicked),
      );
      store({ chosen, solved: !clicked.open && clicked.matches(".right") });
    });
  }
}

function keepProblem(element) {
  const store = keep(element.dataset.cell, (reply) => mounted.get(element).restore(reply));
  element.addEventListener("emlib-work", ({ detail }) => store(detail));
}

export function keepReplies() {
  all("div.question").forEach(keepQuestion);
  for (const element of all(".view[data-kind=practice]")) {
    element.addEventListener("mounted", () => keepProblem(element));
  }
}
