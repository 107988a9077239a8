package dashboard

func peopleRoutes() []route { return nil }
