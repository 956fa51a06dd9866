from bayesreport.cli.commands import main

main(prog_name="bayesreport")
