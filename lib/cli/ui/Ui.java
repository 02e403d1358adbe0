package lib.cli.ui;

import java.util.List;
import lib.cli.Context;
import lib.cli.Menu;
import lib.core.Backend;

/** Hands the web backend and its commands to the scripts. */
public final class Ui {
  private Ui() {}

  public static List<Backend> backends(Context context) {
    return List.of();
  }

  public static List<Menu> commands() {
    return List.of();
  }
}
