from cardhall.core.controls import Activity, Controls

DRILLS = Activity("course", "cardhall.highcard.screen.game_ui:open_drills", drills=True)
CONTROLS = Controls(activities=(DRILLS,))
