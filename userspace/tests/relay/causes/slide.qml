// SPDX-License-Identifier: MIT
// A square that slides for 300 ms and rests for 100, for as many seconds as the last argument says.
import QtQuick

Window {
	visible: true
	width: 200
	height: 60

	Rectangle {
		id: square
		width: 30
		height: 30
		color: "blue"
		Behavior on x { NumberAnimation { duration: 300 } }
	}
	Timer { interval: 400; running: true; repeat: true; onTriggered: square.x = square.x < 80 ? 160 : 0 }
	Timer { interval: 1000 * Qt.application.arguments.slice(-1); running: true; onTriggered: Qt.quit() }
}
