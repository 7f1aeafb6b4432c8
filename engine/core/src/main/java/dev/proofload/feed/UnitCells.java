package dev.proofload.feed;

import java.util.Currency;
import java.util.regex.Pattern;

/** Recognises the cells of a row of units, which spreadsheets put below a header. */
final class UnitCells {
  private static final Pattern MARKED = Pattern.compile("-*+|\\(.{1,12}\\)|\\[\\D{1,12}]");
  private static final String UNIT =
      "(?:[A-Z]{0,2}\\p{Sc}[kKM]?|[%‰#]|°[CF]?|[nµμum]?s|secs?|seconds|mins?|minutes|h|hrs?|hours|days?"
          + "|years?|[mk]?g|t|lbs?|oz|[mck]?m[²³]?|ft|in|m?[lL]|(?:[kKMGT]i?)?(?:B|bit|bps)|bytes"
          + "|[kM]?(?:Wh?|Hz|V)|pcs|units|count|percent|req|rps|ops)";
  private static final Pattern BARE = Pattern.compile(UNIT + "|(?:1|" + UNIT + ")?/" + UNIT);

  private UnitCells() {}

  /** Empty, a dash, or in brackets. */
  static boolean isMarked(String cell) {
    return MARKED.matcher(cell).matches();
  }

  /** A common unit or a currency, with nothing around it. */
  static boolean isBare(String cell) {
    return BARE.matcher(cell).matches()
        || (cell.matches("[A-Z]{3}")
            && Currency.getAvailableCurrencies().stream()
                .anyMatch(currency -> currency.getCurrencyCode().equals(cell)));
  }
}
