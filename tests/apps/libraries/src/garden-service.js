// A Connect service, described as generated code would describe it.
import { create, createFileRegistry } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";

const [STRING, REPEATED] = [9, 3];
const field = { name: "names", jsonName: "names", number: 1, type: STRING, label: REPEATED };
const method = (name) => ({ name, inputType: ".garden.Names", outputType: ".garden.Names" });
const file = create(FileDescriptorProtoSchema, {
  name: "garden.proto",
  package: "garden",
  syntax: "proto3",
  messageType: [{ name: "Names", field: [field] }],
  service: [{ name: "Garden", method: ["ListBeds", "ListPlants", "AddPlant"].map(method) }],
});

export const Garden = createFileRegistry(file, () => undefined).getService("garden.Garden");
