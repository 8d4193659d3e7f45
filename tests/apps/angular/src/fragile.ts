import { Component, inject, signal } from "@angular/core";
import { Shelves } from "./shelves";

type Order = { lines: string[] };

@Component({
  template: `
    <h1>Order</h1>
    <p>Lines: {{ order().lines.length }}</p>
    <button type="button" (click)="cancel()">Cancel</button>
  `,
})
export class Fragile {
  readonly order = signal<Order>({ lines: [] });

  constructor() {
    inject(Shelves)
      .read<Order>("order") // asks for the order
      .subscribe((order) => this.order.set(order));
  }

  cancel() {
    Promise.reject(new Error("too late to cancel"));
  }
}
