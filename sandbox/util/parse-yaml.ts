// The library's parseDocument recurses until the stack is full, and V8 aborts the process if it compiles a pattern there.
import { type CST, Composer, type Document, Lexer, Parser, YAMLParseError, type parseDocument } from "yaml";

/** Well above any depth that Gatehouse accepts, and well below the one that fills the stack. */
const MAX_OPEN_NODES = 200;

export function parseYamlDocument(text: string, options: Parameters<typeof parseDocument>[1] = {}): Document.Parsed {
  options.lineCounter?.addNewLine(0);
  const parser = new Parser(options.lineCounter?.addNewLine);
  const composer = new Composer(options);
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= MAX_OPEN_NODES) continue;
    const [empty] = composer.compose([], true, 0);
    empty!.errors.push(new YAMLParseError([parser.offset, parser.offset], "RESOURCE_EXHAUSTION", "Nested too deeply"));
    return empty!;
  }
  const [first, second] = composer.compose([...tokens, ...parser.end()], true, text.length);
  if (second)
    first!.errors.push(new YAMLParseError([second.range[0], second.range[1]], "MULTIPLE_DOCS", "Several documents"));
  return first!;
}
