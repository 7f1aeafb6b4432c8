package dev.proofload.cli.command.demo;

import picocli.CommandLine.Command;

@Command(
    description = "Starts a shop on this machine, and puts it under load.",
    commandListHeading = "%nDemos:%n",
    subcommands = {
      DemoCommand.Shop.class,
      FabDemo.class,
      DialerDemo.class,
      ScaleDemo.class,
      LeakDemo.class
    })
public final class DemoCommand extends ShopDemo {
  @Command(name = "shop", description = "A shop with items, carts, a login, tokens and orders.")
  static final class Shop extends ShopDemo {}
}
