package lib.core;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** US dollars for people, the same in every locale. */
public final class Money {
  private Money() {}

  /** With cents, and up to five decimals where they matter: {@code $5.00}, {@code $0.00101}. */
  public static String format(double usd) {
    BigDecimal amount =
        BigDecimal.valueOf(usd).setScale(5, RoundingMode.HALF_UP).stripTrailingZeros();
    return "$" + amount.setScale(Math.max(2, amount.scale()), RoundingMode.HALF_UP).toPlainString();
  }
}
