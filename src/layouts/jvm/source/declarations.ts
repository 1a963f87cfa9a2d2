export type SourceField = readonly [name: string, type: string];

export interface DeclaredClass {
  readonly name: string;
  readonly extends?: string | undefined;
  readonly typeParameters: readonly string[];
  readonly fields: readonly SourceField[];
}

/** The declarations of a source file that affect sizes. */
export interface SourceDeclarations {
  /** The record class is first. */
  readonly classes: readonly DeclaredClass[];
  /** Maps a name to its target type, from imports, type aliases and enumerations. */
  readonly aliases: ReadonlyMap<string, string>;
}

export const ENUM_CLASS = "java.lang.Enum";
