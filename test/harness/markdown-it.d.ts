// As much of it as the tests use.
declare module 'markdown-it' {
  interface Token {
    type: string;
    block: boolean;
    content: string;
    children: Token[] | null;
  }
  export default class MarkdownIt {
    constructor(options: { html: boolean; linkify: boolean });
    validateLink: (url: string) => boolean;
    parse(text: string, env: object): Token[];
  }
}
