package lib.chat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lib.core.Choice;
import lib.core.Text;
import org.jline.keymap.BindingReader;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.Candidate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.Reference;
import org.jline.reader.Widget;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** JLine's editor, set up for prose: no character of a message is special. */
final class Editor extends LineReaderImpl {
  private static final String PASTE_END = "\033[201~";
  private static final long PASTE_GAP_MILLIS = 10;

  private final TypedLines typed;

  Editor(Terminal terminal, TypedLines typed, Completions completions) {
    super(terminal, "pplx", new HashMap<>());
    this.typed = typed;
    setOpt(Option.DISABLE_EVENT_EXPANSION);
    setOpt(Option.DISABLE_HIGHLIGHTER);
    for (Option off :
        List.of(
            Option.HISTORY_IGNORE_SPACE,
            Option.HISTORY_BEEP,
            Option.INSERT_TAB,
            Option.COMPLETE_MATCHER_TYPO,
            Option.KITTY_KEYBOARD)) {
      unsetOpt(off);
    }
    setVariable(SECONDARY_PROMPT_PATTERN, "%P ");
    setVariable(BLINK_MATCHING_PAREN, 0);
    for (String style :
        List.of(
            COMPLETION_STYLE_STARTING,
            COMPLETION_STYLE_LIST_STARTING,
            COMPLETION_STYLE_DESCRIPTION,
            COMPLETION_STYLE_LIST_DESCRIPTION,
            COMPLETION_STYLE_LIST_BACKGROUND)) {
      setVariable(style, "bg:default");
    }
    setParser(new ByWords());
    setCompleter((_, line, candidates) ->
        completions
            .of(line.line().substring(0, line.cursor()))
            .forEach(choice -> candidates.add(candidate(choice))));
    getHistory().attach(this);
    typed.load().forEach(getHistory()::add);
    bindKeys(getKeyMaps().get(MAIN));
  }

  private void bindKeys(@Nullable KeyMap<Binding> main) {
    KeyMap<Binding> keys = Objects.requireNonNull(main);
    keys.bind((Widget) () -> insert("\n"), "\033\r", "\033\n", "\033[13;2u", "\033[27;2;13~");
    keys.bind((Widget) this::enter, "\r", "\n");
    keys.bind((Widget) this::paste, "\033[200~");
    keys.bind(new Reference(COMPLETE_WORD), "\t");
    // Between prompts the terminal sends these in the spelling that JLine does not expect.
    Map.of(
            "A", UP_LINE_OR_HISTORY,
            "B", DOWN_LINE_OR_HISTORY,
            "C", FORWARD_CHAR,
            "D", BACKWARD_CHAR,
            "H", BEGINNING_OF_LINE,
            "F", END_OF_LINE)
        .forEach((end, widget) -> keys.bind(new Reference(widget), "\033[" + end, "\033O" + end));
    keys.bind(new Reference(BEGINNING_OF_LINE), "\033[1~", "\033[7~");
    keys.bind(new Reference(END_OF_LINE), "\033[4~", "\033[8~");
    // An Escape that comes just after the answer must not turn the next letter into a shortcut.
    keys.bind((Widget) () -> true, "\033");
    keys.setAmbiguousTimeout(KeyWatch.ESCAPE_MILLIS);
    keys.unbind(KeyMap.ctrl('X') + KeyMap.ctrl('E'));
  }

  String message(String prompt) {
    String message = Text.printable(readLine(prompt));
    typed.add(message);
    return message;
  }

  /** The keys, starting with any that were typed ahead. */
  BindingReader keys() {
    return bindingReader;
  }

  private boolean enter() {
    if (buf.cursor() == buf.length() && buf.prevChar() == '\\') {
      buf.backspace();
      return insert("\n");
    }
    // A terminal that does not mark a paste sends its lines at once, each a paid question.
    int next = bindingReader.peekCharacter(PASTE_GAP_MILLIS);
    if ((next >= ' ' || Character.isWhitespace(next)) && !Commands.isCommand(buf.toString())) {
      StringBuilder rest = new StringBuilder("\r");
      while (bindingReader.peekCharacter(PASTE_GAP_MILLIS) >= 0) {
        rest.appendCodePoint(bindingReader.readCharacterBuffered());
      }
      insertPasted(rest.toString().replaceAll("\\e[\\[O][\\d;]*[@-~]", ""));
      if ("\r\n".indexOf(rest.charAt(rest.length() - 1)) < 0) {
        return true;
      }
      buf.backspace();
    }
    callWidget(ACCEPT_LINE);
    return true;
  }

  /** JLine's own keeps control characters, and repeats a paste that was typed ahead. */
  private boolean paste() {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(PASTE_END, text.length() - PASTE_END.length()) < 0) {
      int c = bindingReader.readCharacterBuffered();
      if (c < 0) {
        return false;
      }
      text.appendCodePoint(c);
    }
    text.setLength(text.length() - PASTE_END.length());
    return insertPasted(text.toString());
  }

  private boolean insertPasted(String text) {
    return insert(Text.printable(text.replace("\r\n", "\n").replace('\r', '\n')));
  }

  private boolean insert(String text) {
    buf.write(text);
    return true;
  }

  private static Candidate candidate(Choice choice) {
    String detail = choice.detail().isEmpty() ? null : choice.detail();
    return new Candidate(
        choice.id(), choice.label(), null, detail, null, null, !choice.id().endsWith("/"));
  }

  /** Knows no quotes or escapes, so an apostrophe never leaves a message unfinished. */
  private static final class ByWords implements Parser {
    @Override
    public LastWord parse(String line, int cursor, ParseContext context) {
      return new LastWord(line, cursor, Completions.lastWord(line.substring(0, cursor)));
    }

    @Override
    public boolean isEscapeChar(char c) {
      return false;
    }
  }

  private record LastWord(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    /** A mention with a space needs quotes, which stay open until the path is whole. */
    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      String text = candidate.toString();
      String open = text.matches("@[^\"].* .*") ? "@\"" + text.substring(1) : text;
      return complete && open.startsWith("@\"") ? open + "\"" : open;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
