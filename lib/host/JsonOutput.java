package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import lib.core.Names;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Does the writing for {@link Json}. */
final class JsonOutput {
  /** A multiple of three, so that no piece of Base64 but the last is padded. */
  private static final int PIECE = 3 << 12;

  private JsonOutput() {}

  static String pretty(@Nullable Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    PrettyPrinter printer =
        new DefaultPrettyPrinter(separators)
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    return escapeControls(
        serialize(
            value,
            new ObjectWriteContext.Base() {
              @Override
              public PrettyPrinter getPrettyPrinter() {
                return printer;
              }
            }));
  }

  /** JSON lets DEL and the C1 controls through, and some terminals obey them. */
  static String escapeControls(byte[] json) {
    String text = new String(json, UTF_8);
    for (char c = 0x7f; c <= 0x9f; c++) {
      if (text.indexOf(c) >= 0) {
        text = text.replace(String.valueOf(c), "\\u00" + Integer.toHexString(c));
      }
    }
    return text;
  }

  static byte[] serialize(@Nullable Object value, ObjectWriteContext context) {
    // It grows by pieces, where a ByteArrayOutputStream would need three times the size.
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonGenerator generator = Json.FACTORY.createGenerator(context, bytes)) {
      emit(generator, value);
    }
    return bytes.toByteArray();
  }

  private static void emit(JsonGenerator out, @Nullable Object value) {
    // An if-chain, since a pattern switch is linked at run time and that slows every start.
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Json json) {
      emit(out, json.value());
    } else if (value instanceof Map<?, ?> fields) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        out.writeName(String.valueOf(field.getKey()));
        emit(out, field.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        emit(out, item);
      }
      out.writeEndArray();
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Double number) {
      out.writeNumber(BigDecimal.valueOf(number).stripTrailingZeros());
    } else if (value instanceof Number number) {
      out.writeNumber(number.toString());
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Json.Encoded encoded) {
      emitBase64(out, encoded.prefix(), encoded.content());
    } else {
      out.writeString(value instanceof Enum<?> constant ? Names.of(constant) : value.toString());
    }
  }

  private static void emitBase64(JsonGenerator out, String prefix, byte[] content) {
    if (out.getPrettyPrinter() != null && content.length > 1 << 20) {
      out.writeString(prefix + "(" + content.length + " bytes in Base64)");
      return;
    }
    out.writeRawValue("\"" + prefix);
    for (int at = 0; at < content.length; at += PIECE) {
      byte[] piece = Arrays.copyOfRange(content, at, Math.min(content.length, at + PIECE));
      out.writeRaw(Base64.getEncoder().encodeToString(piece));
    }
    out.writeRaw('"');
  }
}
