<?xml version="1.0" encoding="UTF-8"?>
<!-- One lane of 400 m up to a traffic light, and 200 m beyond it. -->
<net version="1.20">
    <location netOffset="0,0" convBoundary="0,0,600,0" origBoundary="0,0,600,0" projParameter="!"/>
    <edge id="in" from="west" to="light" priority="1">
        <lane id="in_0" index="0" speed="13.89" length="400" shape="0,0 400,0"/>
    </edge>
    <edge id="out" from="light" to="east" priority="1">
        <lane id="out_0" index="0" speed="13.89" length="200" shape="400,0 600,0"/>
    </edge>
    <tlLogic id="light" type="static" programID="0" offset="0">
        <phase duration="86400" state="G"/>
        <phase duration="86400" state="y"/>
        <phase duration="86400" state="r"/>
    </tlLogic>
    <junction id="west" type="dead_end" x="0" y="0" incLanes="" intLanes="" shape="0,0"/>
    <junction id="light" type="traffic_light" x="400" y="0" incLanes="in_0" intLanes="" shape="400,0">
        <request index="0" response="0" foes="0"/>
    </junction>
    <junction id="east" type="dead_end" x="600" y="0" incLanes="out_0" intLanes="" shape="600,0"/>
    <connection from="in" to="out" fromLane="0" toLane="0" tl="light" linkIndex="0" dir="s" state="O"/>
</net>
