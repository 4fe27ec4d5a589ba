<?xml version="1.0" encoding="UTF-8"?>
<routes>
    <vType id="car" sigma="0.5" speedDev="0.1"/>
    <route id="through" edges="in out"/>
    <flow id="car" type="car" route="through" begin="0" end="86400" probability="0.15" departSpeed="max"/>
</routes>
