import { Dialog, DropdownMenu, Select, Slider } from "radix-ui";
import { useState } from "react";

export function Widgets() {
  const [chosen, choose] = useState("nothing");
  return (
    <section>
      <Select.Root onValueChange={choose}>
        <Select.Trigger aria-label="Fruit">
          <Select.Value placeholder="Pick one" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content className="list">
            <Select.Viewport>
              {["Apple", "Banana", "Cherry"].map((fruit) => (
                <Select.Item key={fruit} value={fruit.toLowerCase()}>
                  <Select.ItemText>{fruit}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="list">
            {["Rename", "Archive"].map((item) => (
              <DropdownMenu.Item key={item} onSelect={() => choose(item)}>
                {item}
              </DropdownMenu.Item>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Dialog.Root>
        <Dialog.Trigger>Settings</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="overlay" />
          <Dialog.Content className="dialog">
            <Dialog.Title>Your settings</Dialog.Title>
            <Dialog.Description>Nothing to set.</Dialog.Description>
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Slider.Root className="slider" step={10} onValueCommit={([value]) => choose(value)}>
        <Slider.Thumb className="thumb" aria-label="Volume" />
      </Slider.Root>
      <output id="chosen">{chosen}</output>
    </section>
  );
}
