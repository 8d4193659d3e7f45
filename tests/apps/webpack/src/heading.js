export const heading = "Before the edit";
