package lib.cli.state;

import java.util.List;
import lib.cli.Menu;

/** The commands for what is stored. */
public final class State {
  private State() {}

  public static List<Menu> commands() {
    return List.of(
        Menu.of(
            "history",
            HistoryCommand.class,
            Menu.of("search", HistoryCommand.Search.class),
            Menu.of("show", HistoryShowCommand.class),
            Menu.of("clear", HistoryClearCommand.class)),
        Menu.of("usage", UsageCommand.class),
        Menu.of(
            "config",
            ConfigCommand.class,
            Menu.of("get", ConfigCommand.Get.class),
            Menu.of("set", ConfigCommand.Change.class),
            Menu.of("unset", ConfigCommand.Unset.class),
            Menu.of("list", ConfigCommand.class)));
  }
}
