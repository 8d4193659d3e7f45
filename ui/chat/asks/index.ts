import { choice } from "./choice";
import { confirmation } from "./confirmation";
import { form } from "./form";
import { review } from "./review";

export const asks = [confirmation, choice, form, review];
